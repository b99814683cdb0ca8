from .oracle import WrongWeight as WrongWeight
from .toy import ToyVoters as ToyVoters
