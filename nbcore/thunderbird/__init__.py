"""The host that Thunderbird starts for Hamlight's add-on, and its installer."""

ADDON_ID = "addon@hamlight.app"
HOST_NAME = "app.hamlight.host"
