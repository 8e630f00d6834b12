"""From a blueprint to the untrained network of its architecture."""

from pkgutil import resolve_name

from filmgrammar import baselines
from filmgrammar.baselines.registry import BASELINES
from filmgrammar.network.base import Network
from filmgrammar.network.blueprint import Blueprint
from filmgrammar.network.lwsrnet import LWSRNet


def build_network(blueprint: Blueprint) -> Network:
    if blueprint.model.architecture == "lwsrnet":
        return LWSRNet(blueprint)
    place = BASELINES[blueprint.model.architecture].place
    return resolve_name(f"{baselines.__name__}.{place}")(blueprint)
