"""From an address to its server, and how to sign in there. This loads no network code."""

from dataclasses import replace

from nbcore.account_values import AccountError, Server, SignIn
from nbcore.imap import provider_table
from nbcore.imap.provider_table import Authority, Provider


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


def signing_in(server: Server, sign_in: SignIn, client_id: str = "") -> Server:
    """The server with that way to sign in. With no client id, OAuth uses the build's, if any."""
    if sign_in == "password":
        return replace(server, sign_in=sign_in, client_id="")
    built_in = authority_of(server).client_id
    return replace(server, sign_in=sign_in, client_id=client_id or built_in)


def advice(server: Server) -> str:
    """What the user should know before the first attempt."""
    provider = of_server(server)
    if provider is None:
        return ""
    if server.sign_in == "password":
        return provider.advice if provider.password else f"{provider.name} takes no passwords."
    missing = "" if server.client_id else _no_client_id(server)
    return f"{missing} {'' if provider.password else provider.advice}".strip()


def require_client_id(server: Server) -> None:
    if server.sign_in == "oauth" and not server.client_id:
        raise AccountError(_no_client_id(server))


def needs_client_secret(server: Server) -> bool:
    """Whether the user has to give one."""
    if server.sign_in == "password":
        return False
    authority = authority_of(server)
    is_built_in = server.client_id and server.client_id == authority.client_id
    return authority.needs_secret and not is_built_in


def _no_client_id(server: Server) -> str:
    return (
        f"Signing in to {authority_of(server).name} needs a client id, and this copy of Hamlight "
        "has none. “Connecting an account” in the manual has the steps to register your own."
    )
