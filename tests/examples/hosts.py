"""Machines to run programs on: network namespaces on a bridge of their own, or else this one."""

import os
import shutil
import subprocess
from contextlib import ExitStack, contextmanager


def ip(arguments):
    subprocess.run(["ip", *arguments.split()], check=True, capture_output=True)


class Hosts:
    """Starts programs by host name, and ends those that are left when `cleanup` closes."""

    def __init__(self, cleanup, folder):
        self.server_address = "127.0.0.1"
        self.namespaces = {}
        self._cleanup = cleanup
        self._folder = folder

    def separate(self, clients):
        """Gives the server and each client a namespace. None of them has a route to anywhere else."""
        namespaces = {host: f"ladders-{os.getpid()}-{host}" for host in ["server", *clients]}
        for namespace in namespaces.values():
            ip(f"netns add {namespace}")
            self._cleanup.callback(ip, f"netns delete {namespace}")
        hub = f"-n {namespaces['server']}"
        ip(f"{hub} link add lan type bridge")
        ip(f"{hub} address add 10.77.0.1/24 dev lan")
        ip(f"{hub} link set lan up")
        for number, client in enumerate(clients, start=2):
            namespace = namespaces[client]
            ip(f"{hub} link add port{number} type veth peer name eth0 netns {namespace}")
            ip(f"{hub} link set port{number} master lan up")
            ip(f"-n {namespace} address add 10.77.0.{number}/24 dev eth0")
            ip(f"-n {namespace} link set eth0 up")
        self.server_address, self.namespaces = "10.77.0.1", namespaces

    def folder(self, host):
        folder = self._folder / host
        folder.mkdir(exist_ok=True)
        return folder

    def start(self, host, *command):
        prefix = ["ip", "netns", "exec", self.namespaces[host]] if self.namespaces else []
        folder = self.folder(host)
        # Nothing else is inherited, so that no proxy setting leads a client away from the server.
        environment = {"PATH": os.environ["PATH"], "HOME": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
        process = subprocess.Popen(
            [*prefix, *command],
            cwd=folder,
            env=environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            encoding="utf-8",
        )
        self._cleanup.enter_context(process)
        self._cleanup.callback(process.kill)
        return process


@contextmanager
def network(clients, folder):
    with ExitStack() as cleanup:
        hosts = Hosts(cleanup, folder)
        try:
            if shutil.which("ip"):
                hosts.separate(clients)
        except subprocess.CalledProcessError as error:
            print(f"No network namespaces: {error.stderr.decode().strip()}")
        yield hosts
