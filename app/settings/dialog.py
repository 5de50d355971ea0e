"""The Settings dialog: a tab for each section."""

from PySide6.QtWidgets import QDialog, QTabWidget, QVBoxLayout, QWidget

from app.control.controller import Controller
from app.settings.caution import CautionSection
from app.settings.general import GeneralSection
from app.widgets.dialogs import close_button
from app.wording import tr


class SettingsDialog(QDialog):
    def __init__(self, controller: Controller, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Settings"))
        self.tabs = QTabWidget()
        self.tabs.addTab(GeneralSection(), tr("General"))
        if controller.state:
            self.tabs.addTab(CautionSection(controller), tr("Verdicts"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 10, 16, 14)
        layout.addWidget(self.tabs)
        layout.addWidget(close_button(self))
        self.resize(620, 460)
