"""From an address to its server, and how to sign in there. This loads no network code."""

from nbcore.account_values import AccountError, Server
from nbcore.imap import provider_table
from nbcore.imap.provider_table import Authority, Provider

_HOW_TO_REGISTER = "“Connecting an account” in the manual has the steps to register one."


def find(address: str) -> Provider:
    """An AccountError says why there is none."""
    name, _, domain = address.strip().lower().rpartition("@")
    if not name or not domain:
        raise AccountError("Give a whole address, such as ana@example.org.")
    for provider in provider_table.PROVIDERS:
        if domain in provider.domains.split():
            return provider
    for company, domains in provider_table.WITHOUT_IMAP.items():
        if domain in domains.split():
            raise AccountError(f"{company} has no IMAP server. Import an export of your mail.")
    raise AccountError(
        f"Hamlight does not know the server for {domain}. Give the server's name, "
        "or choose the provider that hosts it, such as Microsoft 365 or Google Workspace."
    )


def named(key: str) -> Provider:
    by_key = {provider.key: provider for provider in provider_table.PROVIDERS}
    if key.lower() not in by_key:
        raise AccountError(f"There is no provider {key}. There are: {', '.join(by_key)}.")
    return by_key[key.lower()]


def of_server(server: Server) -> Provider | None:
    """Where two share a host, the one for customers' own domains has no domains of its own."""
    domain = server.username.lower().rpartition("@")[2]
    hosts = [each for each in provider_table.PROVIDERS if each.host == server.host.lower()]
    fitting = [each for each in hosts if domain in each.domains.split() or not each.domains]
    return next(iter(fitting or hosts), None)


def authority_of(server: Server) -> Authority:
    """Chosen by the host, so that a token never goes to any server but its provider's."""
    provider = of_server(server)
    if not provider or not provider.authority:
        raise AccountError(f"Hamlight has OAuth for Microsoft and Google, not for {server.host}.")
    return provider.authority


def no_client_id(authority: Authority) -> str:
    return (
        f"Signing in to {authority.name} through the browser needs a client id, "
        f"and this copy of Hamlight has none. {_HOW_TO_REGISTER}"
    )


def no_client_secret(authority: Authority) -> str:
    return f"{authority.name} also wants the client secret that came with the client id."
