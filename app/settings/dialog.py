"""The Settings dialog: a tab for each section."""

from PySide6.QtWidgets import QDialog, QTabWidget, QVBoxLayout, QWidget

from app.accounts.rules import RulesSection
from app.accounts.section import AccountsSection
from app.accounts.watched import WatchedSection
from app.control.controller import Controller
from app.settings.caution import CautionSection
from app.settings.general import GeneralSection
from app.widgets.dialogs import close_button
from app.wording import tr


class SettingsDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget, *, at_accounts: bool) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(tr("Settings"))
        self.tabs.addTab(GeneralSection(), tr("General"))
        if controller.state:
            self.tabs.addTab(CautionSection(controller), tr("Verdicts"))
            self.tabs.addTab(RulesSection(controller), tr("Sender Rules"))
        if controller.state and not controller.is_sample:
            accounts = self.tabs.addTab(AccountsSection(controller), tr("Accounts"))
            self.tabs.addTab(WatchedSection(controller), tr("Watched Folders"))
            self.tabs.setCurrentIndex(accounts if at_accounts else 0)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 10, 16, 14)
        layout.addWidget(self.tabs)
        layout.addWidget(close_button(self))
        self.resize(680, 500)
