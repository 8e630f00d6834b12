"""Two Ray nodes on loopback. It prints their address, and kills the second at a line of input."""

import sys

from ray._private.node import Node
from ray.cluster_utils import Cluster

# With the dashboard and usage statistics both off, Ray still starts this server, and it still
# asks the clouds' metadata addresses where it is and tells Ray's makers that statistics are off.
assert callable(Node.start_api_server)
Node.start_api_server = lambda *_, **__: None

NODE = {
    "node_ip_address": "127.0.0.1",
    "num_cpus": 1,
    "resources": {"TPU": 0},  # or a machine that may have one would ask Google's metadata address
    "object_store_memory": 80 << 20,
    "include_log_monitor": False,
}
QUICK_TO_NOTICE = {
    "health_check_initial_delay_ms": 0,
    "health_check_period_ms": 500,
    "health_check_failure_threshold": 4,
    "enable_worker_prestart": False,
}

cluster = Cluster()
cluster.add_node(**NODE, include_dashboard=False, no_monitor=True, _system_config=QUICK_TO_NOTICE)
second = cluster.add_node(**NODE)
print(cluster.address, second.all_processes["raylet"][0].process.pid, flush=True)
if sys.stdin.readline():
    cluster.remove_node(second, allow_graceful=False)
    print("killed", flush=True)
    sys.stdin.read()
cluster.shutdown()
