"""The main providers. Each takes TLS on port 993, and the whole address as the user name."""

from dataclasses import replace
from typing import Literal, NamedTuple

from nbcore.account_values import Server
from nbcore.imap import client_ids

Method = Literal["password", "app-password", "oauth"]


class Authority(NamedTuple):
    """An OAuth authorisation server, and the client that this build is registered as, if any."""

    name: str
    authorise_url: str
    token_url: str
    scope: str
    redirect_host: str
    parameters: dict[str, str]
    needs_secret: bool
    client_id: str
    client_secret: str = ""


class Provider(NamedTuple):
    key: str
    name: str
    host: str
    domains: str  # with spaces between
    password: Literal["password", "app-password"] | None  # the kind that it takes, if any
    advice: str = ""  # what to do before signing in: with a password, if it takes one
    authority: Authority | None = None

    @property
    def sign_in(self) -> Method:
        """The easiest way that this build has."""
        if self.password is None or (self.authority and self.authority.client_id):
            return "oauth"
        return self.password

    def server(self, address: str) -> Server:
        server = Server(self.host, address.strip())
        if self.authority and self.sign_in == "oauth":
            return replace(server, sign_in="oauth", client_id=self.authority.client_id)
        return server


_MICROSOFT = Authority(
    "Microsoft",
    "https://login.microsoftonline.com/common/oauth2/v2.0/authorize",
    "https://login.microsoftonline.com/common/oauth2/v2.0/token",
    "https://outlook.office.com/IMAP.AccessAsUser.All offline_access",
    "localhost",  # its registration form refuses http://127.0.0.1
    {},
    needs_secret=False,
    client_id=client_ids.MICROSOFT_CLIENT_ID,
)
_GOOGLE = Authority(
    "Google",
    "https://accounts.google.com/o/oauth2/v2/auth",
    "https://oauth2.googleapis.com/token",
    "https://mail.google.com/",
    "127.0.0.1",
    {"access_type": "offline", "prompt": "consent"},  # or only the first sign-in can be renewed
    needs_secret=True,
    client_id=client_ids.GOOGLE_CLIENT_ID,
    client_secret=client_ids.GOOGLE_CLIENT_SECRET,
)

_APP = "This provider needs an app password, not the one for its website. "
_GOOGLE_APP = (
    _APP + "Turn on 2-Step Verification, then make one at myaccount.google.com/apppasswords."
)
_ALLOW = "First allow IMAP in the settings on the provider's website. "
_TWO_STEP = "With two-step sign-in, you need an app password from the account's security settings."
_CODE = (
    _APP + "Turn IMAP on in the settings on its website, which gives an authorisation code to use."
)

# fmt: off
PROVIDERS = [
    Provider("gmail", "Gmail", "imap.gmail.com", "gmail.com googlemail.com",
             "app-password", _GOOGLE_APP, _GOOGLE),
    Provider("google-workspace", "Google Workspace", "imap.gmail.com", "",
             "app-password", _GOOGLE_APP + " Your administrator must allow IMAP.", _GOOGLE),
    Provider("outlook", "Outlook.com", "outlook.office365.com",
             "outlook.com outlook.at outlook.be outlook.com.au outlook.com.br outlook.de "
             "outlook.es outlook.fr outlook.in outlook.it outlook.jp hotmail.com hotmail.be "
             "hotmail.ca hotmail.co.jp hotmail.co.uk hotmail.com.au hotmail.com.br hotmail.de "
             "hotmail.es hotmail.fr hotmail.it hotmail.nl hotmail.se live.com live.be live.ca "
             "live.co.uk live.com.au live.de live.fr live.it live.nl live.se msn.com "
             "windowslive.com",
             None, "First allow IMAP at outlook.com, in Settings > Mail > Forwarding and IMAP.",
             _MICROSOFT),
    Provider("microsoft-365", "Microsoft 365", "outlook.office365.com", "",
             None, "Your administrator must allow IMAP, and consent to Hamlight.", _MICROSOFT),
    Provider("icloud", "iCloud", "imap.mail.me.com", "icloud.com me.com mac.com",
             "app-password", _APP + "Make one at account.apple.com, in Sign-In and Security > "
             "App-Specific Passwords."),
    Provider("yahoo", "Yahoo", "imap.mail.yahoo.com",
             "yahoo.com yahoo.co.nz yahoo.co.uk yahoo.com.ar yahoo.com.au yahoo.com.br "
             "yahoo.com.mx yahoo.de yahoo.es yahoo.fr yahoo.it yahoo.se myyahoo.com ymail.com "
             "rocketmail.com cox.net",
             "app-password", _APP + "Make one on your Yahoo account's Security page."),
    Provider("aol", "AOL", "imap.aol.com", "aol.com aol.co.uk aol.de aol.fr aim.com netscape.net",
             "app-password", _APP + "Make one on your AOL account's Security page."),
    Provider("att", "AT&T", "imap.mail.att.net",
             "att.net ameritech.net bellsouth.net currently.com pacbell.net prodigy.net "
             "sbcglobal.net swbell.net",
             "app-password", _APP + "Make one, called a secure mail key, in your att.com profile."),
    Provider("bt", "BT", "mail.btinternet.com", "btinternet.com btopenworld.com talk21.com",
             "password"),
    Provider("fastmail", "Fastmail", "imap.fastmail.com",
             "fastmail.com fastmail.co.uk fastmail.com.au fastmail.de fastmail.fm fastmail.net "
             "fastmail.org fastmail.us sent.com",
             "app-password", _APP + "Make one in Settings > Privacy & Security."),
    Provider("gmx", "GMX (gmx.net)", "imap.gmx.net", "gmx.net gmx.at gmx.ch gmx.de gmx.eu gmx.org",
             "password", _ALLOW + _TWO_STEP),
    Provider("gmx-com", "GMX (gmx.com)", "imap.gmx.com", "gmx.com gmx.co.uk gmx.es gmx.fr gmx.us",
             "password", _ALLOW + _TWO_STEP),
    Provider("laposte", "La Poste", "imap.laposte.net", "laposte.net", "password"),
    Provider("libero", "Libero", "imapmail.libero.it", "libero.it", "password", _TWO_STEP),
    Provider("mail-com", "mail.com", "imap.mail.com", "mail.com email.com post.com usa.com",
             "password", _ALLOW + "Only Premium accounts can."),
    Provider("mail-ru", "Mail.ru", "imap.mail.ru", "mail.ru bk.ru inbox.ru internet.ru list.ru",
             "app-password", _APP + "Make a password for an external application in the "
             "account's security settings."),
    Provider("mailbox", "mailbox.org", "imap.mailbox.org", "mailbox.org", "password", _TWO_STEP),
    Provider("netease-126", "NetEase 126", "imap.126.com", "126.com", "app-password", _CODE),
    Provider("netease-163", "NetEase 163", "imap.163.com", "163.com", "app-password", _CODE),
    Provider("orange", "Orange", "imap.orange.fr", "orange.fr wanadoo.fr",
             "password", "If your password is refused, make one for mail programs in the "
             "account's security settings."),
    Provider("posteo", "Posteo", "posteo.de", "posteo.de posteo.at posteo.ch posteo.eu posteo.net",
             "password"),
    Provider("qq", "QQ Mail", "imap.qq.com", "qq.com foxmail.com", "app-password", _CODE),
    Provider("t-online", "T-Online", "secureimap.t-online.de", "t-online.de magenta.de",
             "app-password", _APP + "Set a password for mail programs in its website's settings."),
    Provider("web-de", "WEB.DE", "imap.web.de", "web.de", "password", _ALLOW + _TWO_STEP),
    Provider("xfinity", "Xfinity", "imap.comcast.net", "comcast.net",
             "password", "First allow third-party access in the mail settings on its website."),
    Provider("yandex", "Yandex", "imap.yandex.com",
             "yandex.com yandex.by yandex.kz yandex.ru ya.ru",
             "app-password", _APP + "Allow IMAP in the mail settings, then make one in Yandex "
             "ID's security settings."),
    Provider("zoho", "Zoho", "imap.zoho.com", "zoho.com zohomail.com",
             "password", _ALLOW + _TWO_STEP),
    Provider("zoho-eu", "Zoho (Europe)", "imap.zoho.eu", "zohomail.eu",
             "password", _ALLOW + _TWO_STEP),
]
# fmt: on

WITHOUT_IMAP = {
    "HEY": "hey.com",
    "Proton Mail, without its Bridge,": "proton.me protonmail.com protonmail.ch pm.me",
    "Tuta": "tuta.com tuta.io tutamail.com tutanota.com tutanota.de keemail.me",
}
