"""Dovecot's configuration, in the syntax of 2.3 or in that of 2.4, which refuses the older one."""

import subprocess

COMMON = """
base_dir = {root}/run
state_dir = {root}/state
log_path = {root}/log
protocols = imap
listen = 127.0.0.1
ssl = yes
default_login_user = {login_user}
default_internal_user = {user}
default_internal_group = {group}
first_valid_uid = 1
auth_failure_delay = 0
mail_fsync = never
mail_max_userip_connections = 100
mailbox_idle_check_interval = 1s
{capabilities}
namespace inbox {{
  inbox = yes
  separator = /
{mailboxes}
}}
service anvil {{
  chroot =
  unix_listener anvil-auth-penalty {{
    mode = 0
  }}
}}
service imap-login {{
  chroot =
  inet_listener imap {{
    port = {starttls_port}
  }}
  inet_listener imaps {{
    port = {tls_port}
  }}
}}
"""

PASSWORDS_2_3 = """
ssl_cert = <{root}/server.pem
ssl_key = <{root}/server.pem
mail_location = maildir:~/Maildir
{tokens}
passdb {{
  driver = passwd-file
  args = {root}/users
}}
userdb {{
  driver = static
  args = uid={user} gid={group} home={root}/home/%n
}}
"""
TOKENS_2_3 = """
auth_mechanisms = plain xoauth2
passdb {{
  driver = oauth2
  mechanisms = xoauth2
  args = {root}/oauth2.conf
  result_failure = return-fail
}}
"""

PASSWORDS_2_4 = """
dovecot_config_version = 2.4.0
dovecot_storage_version = 2.4.0
ssl_server_cert_file = {root}/server.pem
ssl_server_key_file = {root}/server.pem
mail_driver = maildir
mail_path = ~/Maildir
{tokens}
passdb passwd-file {{
  passwd_file_path = {root}/users
}}
userdb static {{
  fields {{
    uid = {user}
    gid = {group}
    home = {root}/home/%{{user | username}}
  }}
}}
"""
TOKENS_2_4 = """
auth_mechanisms = plain xoauth2
oauth2 {{
  !include {root}/oauth2.conf
}}
"""

INTROSPECTION = """
introspection_url = {url}
introspection_mode = post
username_attribute = username
active_attribute = active
active_value = true
"""


def write_settings(program, root, introspection, **values):
    """Writes `root`/dovecot.conf for whichever version `program` is."""
    is_old = subprocess.check_output([program, "--version"]).startswith(b"2.3")
    passwords, tokens = (PASSWORDS_2_3, TOKENS_2_3) if is_old else (PASSWORDS_2_4, TOKENS_2_4)
    tokens = tokens.format(root=root) if introspection else ""
    settings = (passwords + COMMON).format(root=root, tokens=tokens, **values)
    (root / "dovecot.conf").write_text(settings, encoding="utf-8")
    (root / "oauth2.conf").write_text(INTROSPECTION.format(url=introspection))
