"""A word is the same word however it is written, in any script."""

import unicodedata

import pytest

from nbcore import Library
from nbcore.features import words_of
from tests import mailbag
from tests.nbcore.looking import MODELS, teach

DISGUISES = [
    ("viagra", "ViAgRa"),
    ("viagra", "vïágrà"),
    ("viagra", "vi\u0301a\u0323\u0308gra\u0300"),
    ("viagra", "v\u200bi\u00ada\u2060g\ufeffr\u200da"),
    ("viagra", "v\u034fi\ufe0fa\U000e0041g\u3164r\u202ca"),
    ("viagra", "ｖｉａｇｒａ"),
    ("viagra", "𝐕𝐢𝐚𝐠𝐫𝐚"),
    ("viagra", "ⓥⓘⓐⓖⓡⓐ"),
    ("viagra", "🆅🅸🅰🅶🆁🅰"),
    ("viagra", "ᴠɪᴀɢʀᴀ"),
    ("paypal", "pаypаl"),  # Cyrillic а
    ("paypal", "ΡΑΥΡΑL"),  # Greek capitals
    ("paypal", "p\u202cа\ufe0fypal"),
    ("office", "oﬃce"),
    ("strasse", "STRAẞE"),
    ("istanbul", "İSTANBUL"),
    ("lodz", "Łódź"),
    ("привет", "ПРИВЕТ"),
    ("привет", "пpивeт"),  # Latin p and e
    ("еще", "ЕЩЁ"),
    ("λογος", "ΛΌΓΟΣ"),
    ("שלום", "שָׁלוֹם"),
    ("مرحبا", "مَرْحَـــبًا"),
    ("광고", unicodedata.normalize("NFD", "광고")),
    ("ガ", "ｶﾞ"),
    ("ぱ", "は\u309a"),
]


@pytest.mark.parametrize(("plain", "disguised"), DISGUISES)
def test_a_disguised_word_counts_as_the_plain_one_and_is_highlighted_whole(plain, disguised):
    before = "🎉 e\u0301 ﬁ "
    raw = mailbag.message(body=f"{before}{disguised} after")
    with Library(None) as library:
        teach(library, spam=[mailbag.message(body=f"buy {plain}")], ham=mailbag.ham(1))
        for model in MODELS:
            (found,) = (
                each
                for each in library.explain(raw, model).evidence
                if each.field == "body" and each.seen == (1, 0)
            )
            assert found.spans == [(len(before), len(before + disguised))]
            assert found.weight > 0


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Brand™ new", ["brand", "™", "new"]),
        ("win💰now", ["win", "💰", "now"]),
        ("one\u00a0two—three…four", ["one", "two", "three", "four"]),
        ("сор cop", ["сор", "cop"]),  # a word that is all Cyrillic is no disguise
        ("किताब कातिब", ["किताब", "कातिब"]),  # these vowel signs are not accents
        ("\u200b\u0301", []),
    ],
)
def test_different_words_stay_apart(text, words):
    assert words_of(text) == words


UNSPACED = {
    "Chinese": (
        ["恭喜您中奖了请立即领取奖金", "免费贷款无需抵押立即到账", "代开发票价格优惠欢迎咨询"],
        ["明天下午三点开会讨论项目", "周末一起去公园散步好吗", "妈妈说晚饭已经做好了"],
        ("您已中奖免费领取优惠发票", "周末下午一起讨论晚饭"),
    ),
    "Japanese": (
        [
            "おめでとうございます当選しました",
            "今すぐ無料で登録して現金を獲得",
            "激安ブランド限定セール",
        ],
        [
            "明日の会議は三時からです",
            "週末に家族と映画を見に行きます",
            "資料を添付しますので確認ください",
        ],
        ("限定当選今すぐ現金無料", "週末の会議の資料です"),
    ),
    "Thai": (
        ["คุณได้รับรางวัลเงินสดฟรี", "สมัครคาสิโนรับโบนัสฟรีทันที", "เงินกู้ด่วนอนุมัติทันที"],
        ["พรุ่งนี้ประชุมตอนบ่ายสามโมง", "เย็นนี้ไปกินข้าวกับแม่ไหม", "ส่งเอกสารโครงการให้แล้วนะ"],
        ("รับโบนัสเงินสดฟรีทันที", "พรุ่งนี้ประชุมโครงการแล้วไปกินข้าว"),
    ),
}


@pytest.mark.parametrize("language", UNSPACED)
def test_new_sentences_are_understood_in_scripts_without_spaces(library, language):
    spam, ham, new = ([mailbag.message(body=text) for text in each] for each in UNSPACED[language])
    teach(library, spam, ham)
    for model in MODELS:
        new_spam, new_ham = (library.explain(raw, model) for raw in new)
        assert new_spam.log_odds > 0 > new_ham.log_odds
        spans = [span for each in new_spam.evidence if each.field == "body" for span in each.spans]
        assert len(spans) > 3
        assert all(end - start < len(new_spam.text) / 2 for start, end in spans)
