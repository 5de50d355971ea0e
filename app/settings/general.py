"""Settings for the window itself."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QHBoxLayout, QVBoxLayout, QWidget

from .. import preferences
from ..services.running import Services
from ..services.tray import IN_TRAY
from ..theme import style
from ..widgets.basic import label
from ..wording import tr


class GeneralSection(QWidget):
    def __init__(self, services: Services) -> None:
        super().__init__()
        self._tray = services.tray
        self.theme = QComboBox()
        self.theme.addItem(tr("Same as the system"), "system")
        self.theme.addItem(tr("Light"), "light")
        self.theme.addItem(tr("Dark"), "dark")
        self.theme.setCurrentIndex(self.theme.findData(preferences.THEME.get()))
        self.theme.activated.connect(self._change_theme)
        theme_name = label(tr("&Theme:"))
        theme_name.setBuddy(self.theme)
        advance = QCheckBox(tr("Open the &next message after labelling one"))
        advance.setChecked(preferences.ADVANCE.get())
        advance.toggled.connect(lambda checked: preferences.ADVANCE.set(checked))
        row = QHBoxLayout()
        row.addWidget(theme_name)
        row.addWidget(self.theme)
        row.addStretch()
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        layout.addWidget(label(tr("Appearance"), "heading"))
        layout.addLayout(row)
        layout.addSpacing(12)
        layout.addWidget(label(tr("Labelling"), "heading"))
        layout.addWidget(advance)
        note = tr("Either way, the line at the bottom of the window says what your click changed.")
        layout.addWidget(label(note, "muted", wrap=True))
        layout.addSpacing(12)
        layout.addWidget(label(tr("In the background"), "heading"))
        layout.addWidget(self._make_tray_option())
        at_login = QCheckBox(tr("Start Hamlight when I &log in"))
        at_login.setChecked(services.login.is_on())
        at_login.toggled.connect(lambda checked: services.start_at_login(checked))
        layout.addWidget(at_login)
        layout.addStretch()

    def _make_tray_option(self) -> QCheckBox:
        option = QCheckBox(tr("&Keep sorting from the tray when the window is closed"))
        option.setChecked(IN_TRAY.get())
        if not self._tray.isSystemTrayAvailable():
            option.setEnabled(False)
            option.setText(tr("Keep sorting from the tray (this desktop has none)"))
        option.toggled.connect(self._tray.keep_running)
        return option

    def _change_theme(self) -> None:
        preferences.THEME.set(self.theme.currentData())
        style.apply()
