"""What mail programs and providers call their special folders and labels, in lower case."""


def _names(text: str) -> frozenset[str]:
    return frozenset(" ".join(name.split()).casefold() for name in text.split(","))


JUNK = _names("""
    junk, spam, spams, junk mail, junkmail, junk email, junk e mail, bulk mail, bulk, spam mail,
    caughtspam, spamverdacht, unerwünscht, courrier indésirable, courriers indésirables,
    indésirables, indésirable, éléments indésirables, pourriel, pourriels, correo no deseado,
    no deseado, correo basura, posta indesiderata, indesiderata, lixo eletrônico, lixo eletrónico,
    lixo electrónico, e mail de lixo, correio não solicitado, ongewenste e mail, ongewenst,
    ongewenste berichten, ongewenste mail, skräppost, skräp, søppelpost, uønsket e post,
    uønsket post, uønsket mail, uønsket, roskaposti, ruslpóstur, wiadomości śmieci, niechciane,
    nevyžádaná pošta, nevyžádaná, nevyžiadaná pošta, levélszemét, kéretlen, e mail nedorit,
    mesaje nedorite, nesolicitate, neželjena pošta, neželena pošta, vsiljena pošta,
    bezvrijedna e pošta, rämpspost, mēstules, šlamštas, brukalas, correu brossa, спам,
    нежелательная почта, небажана пошта, нежелана поща, непожељно, ανεπιθύμητα,
    ανεπιθύμητη αλληλογραφία, gereksiz, gereksiz e posta, önemsiz e posta, istenmeyen,
    i̇stenmeyen, istenmeyen posta, דואר זבל, ספאם, الرسائل غير المرغوب فيها, غير مرغوب فيه,
    البريد العشوائي, بريد عشوائي, البريد الإلكتروني غير الهام, هرزنامه, स्पैम, จดหมายขยะ, สแปม,
    อีเมลขยะ, thư rác, 迷惑メール, 垃圾邮件, 垃圾郵件, 스팸, 스팸함, 스팸메일함,
    스팸편지함, 정크 메일
""")

TRASH = _names("""
    trash, bin, deleted, deleted items, deleted messages, papierkorb, gelöschte elemente,
    gelöschte objekte, gelöscht, corbeille, éléments supprimés, papelera, elementos eliminados,
    cestino, posta eliminata, lixeira, lixo, itens excluídos, itens eliminados, prullenbak,
    prullenmand, verwijderde items, papperskorg, papperskorgen, borttaget, papirkurv,
    slettet post, slettede elementer, roskakori, poistetut, kosz, elementy usunięte, koš, kôš,
    odstraněná pošta, kuka, törölt elemek, coș de gunoi, paperera, корзина, удаленные, удалённые,
    кошик, кошче, κάδος απορριμμάτων, çöp kutusu, silinmiş öğeler, אשפה, المهملات, ถังขยะ,
    thùng rác, sampah, ゴミ箱, ごみ箱, 削除済みアイテム, 已删除邮件, 已删除, 废纸篓, 垃圾桶, 휴지통
""")

SENT = _names("""
    sent, sent mail, sentmail, sent items, sent messages, gesendet, gesendete elemente,
    gesendete objekte, gesendete nachrichten, envoyés, envoyé, éléments envoyés, messages envoyés,
    enviados, enviado, enviadas, elementos enviados, itens enviados, e mails enviados,
    correio enviado, posta inviata, inviata, inviati, verzonden, verzonden items,
    verzonden berichten, skickat, skickade, sendt, sendte, sendt post, sendte elementer,
    lähetetyt, wysłane, elementy wysłane, odeslané, odeslaná pošta, odoslané, elküldött,
    elküldött elemek, elküldött levelek, elküldve, trimise, mesaje trimise, poslano, enviats,
    отправленные, надіслані, изпратени, απεσταλμένα, gönderilmiş öğeler, gönderilenler,
    gönderilmiş postalar, gönderildi, נשלח, דואר יוצא, פריטים שנשלחו, البريد المرسل, المرسلة,
    ส่งแล้ว, đã gửi, thư đã gửi, terkirim, 送信済み, 送信済みメール, 送信済みアイテム,
    送信済みトレイ, 已发送, 已发送邮件, 已发邮件, 寄件備份, 보낸편지함, 보낸 편지함
""")

# Outboxes and templates count as drafts: the user wrote them, and nobody has received them.
DRAFTS = _names("""
    drafts, draft, templates, outbox, unsent messages, entwürfe, entwurf, vorlagen, postausgang,
    brouillons, brouillon, boîte d'envoi, borradores, borrador, bandeja de salida, bozze,
    posta in uscita, rascunhos, rascunho, caixa de saída, concepten, postvak uit, utkast, kladder,
    luonnokset, wersje robocze, kopie robocze, szkice, koncepty, piszkozatok, ciorne,
    mesaje nefinalizate, esborranys, черновики, исходящие, чернетки, чернови, πρόχειρα, taslaklar,
    טיוטות, المسودات, مسودات, ร่างจดหมาย, thư nháp, draf, 下書き, 草稿, 草稿箱,
    임시보관함, 임시 보관함
""")

INBOX = _names("""
    inbox, posteingang, boîte de réception, courrier entrant, bandeja de entrada, recibidos,
    posta in arrivo, caixa de entrada, postvak in, inkorg, inkorgen, indbakke, innboks, saapuneet,
    postilaatikko, odebrane, skrzynka odbiorcza, doručená pošta, beérkező levelek,
    beérkezett üzenetek, mesaje primite, safata d'entrada, входящие, вхідні, входяща поща,
    εισερχόμενα, gelen kutusu, דואר נכנס, البريد الوارد, กล่องจดหมาย, hộp thư đến, kotak masuk,
    受信トレイ, 受信箱, 收件箱, 收件匣, 받은편지함, 받은 편지함
""")

STARRED = _names("""
    starred, markiert, suivis, messages suivis, destacados, destacado, speciali, com estrela,
    marcado com estrela, met ster, stjärnmärkt, stjärnmärkta, stjernemarkeret, stjernemerket,
    tähdellä merkityt, oznaczone gwiazdką, s hvězdičkou, csillagozott, cu stea, destacats,
    помеченные, із зірочкою, със звезда, με αστέρι, yıldızlı, מסומן בכוכב, المميزة بنجمة, ติดดาว,
    có gắn dấu sao, berbintang, スター付き, 已加星标, 已加星號, 별표편지함
""")

# A word that shows that a folder inside Junk holds what was rescued from it.
RESCUED = _names("""
    ham, not, no, non, nonspam, notspam, nospam, nonjunk, notjunk, false, good, keep, legit,
    legitimate, rescued, safe, wanted, whitelist, kein, nicht, pas, faux, falsos, não, geen, не
""")
