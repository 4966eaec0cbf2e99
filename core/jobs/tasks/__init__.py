"""The workers run these tasks. Every task takes a listener and the project's device first."""

# ruff: noqa: F403
from .answering import *
from .augmenting import *
from .labelling import *
from .mapping import *
from .setup import *
from .shipping import *
from .teaching import *
from .training import *
