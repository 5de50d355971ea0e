"""Whom an account's connections trust."""

import ssl

import truststore

from nbcore.account_values import AccountError, Server


def context_for(server: Server) -> ssl.SSLContext:
    if not server.certificate:
        # A bundled OpenSSL does not know where this system keeps its authorities.
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=server.certificate)
    except OSError as error:
        raise AccountError(f"{server.certificate} is not a readable PEM certificate.") from error
