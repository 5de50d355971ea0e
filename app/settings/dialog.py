"""The Settings dialog: a tab for each section."""

from PySide6.QtWidgets import QDialog, QTabWidget, QVBoxLayout, QWidget

from ..accounts.section import AccountsSection
from ..core.session import LibrarySession
from ..rules.section import RulesSection
from ..services.running import Services
from ..widgets.dialogs import close_button
from ..wording import tr
from .caution import CautionSection
from .general import GeneralSection
from .thunderbird import ThunderbirdSection
from .watched_folders import WatchedSection


class SettingsDialog(QDialog):
    def __init__(
        self, session: LibrarySession, services: Services, parent: QWidget, *, at_accounts: bool
    ) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(tr("Settings"))
        self.tabs.addTab(GeneralSection(services), tr("General"))
        if session.state:
            self.tabs.addTab(CautionSection(session), tr("Verdicts"))
            self.tabs.addTab(RulesSection(session, services.sync_now), tr("Sender Rules"))
        if session.state and not session.is_sample:
            accounts = self.tabs.addTab(AccountsSection(session, services.sync), tr("Accounts"))
            self.tabs.addTab(WatchedSection(session), tr("Watched Folders"))
            self.tabs.addTab(ThunderbirdSection(session), tr("Thunderbird"))
            self.tabs.setCurrentIndex(accounts if at_accounts else 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 10, 16, 14)
        layout.addWidget(self.tabs)
        layout.addWidget(close_button(self))
        self.resize(680, 500)
