"""The addresses at which friends might reach this computer."""

import ipaddress
import re
import socket

import psutil

_VIRTUAL_ADAPTER = re.compile(
    r"^(br-|bridge|cni|docker|lx[cd]|podman|tap|u?tun|vboxnet|veth|virbr|vmnet|wg|zt)"
    r"|hyper-v|tailscale|virtual|vmware|vpn|zerotier",
    re.IGNORECASE,
)


def network_addresses(family: socket.AddressFamily) -> list[str]:
    """The likeliest first: a home network's before a container's, virtual machine's or VPN's."""
    up = {name for name, stats in psutil.net_if_stats().items() if stats.isup}
    found = [
        (_doubts(name, entry.address), entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in up and entry.family == family and _is_reachable(entry.address)
    ]
    return [address for _, address in sorted(found)] or [socket.gethostname()]


def _is_reachable(address: str) -> bool:
    ip = ipaddress.ip_address(address)
    return not ip.is_loopback and not ip.is_link_local


def _doubts(adapter: str, address: str) -> tuple[bool, ...]:
    """The weightiest first."""
    return (
        bool(_VIRTUAL_ADAPTER.search(adapter)),
        address.endswith(".1"),  # a computer is the router of the networks that it makes itself
        not address.startswith("192.168."),
        address.startswith("172."),
    )
