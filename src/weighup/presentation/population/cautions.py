"""What a reader must know before trusting any figure."""

from weighup.populations.account import Account
from weighup.populations.convergence import FEWEST_EFFECTIVE, MOST_R_HAT
from weighup.populations.fit import MOST_EFFORT
from weighup.populations.fitting import ExperimentPanel
from weighup.presentation.blocks import Block
from weighup.presentation.population.kinds import view_of

LONGER = 4  # times the effort, to try next
# Simulated people who hardly differ reached 0.987 where an interval missed, and 0.96 where none did.
MOST_AGREEMENT = 0.975
FEWEST_ANSWERS = 30  # one set of values can fit fewer by chance


def cautions(account: Account) -> list[str]:
    """A paragraph for each, with what to do."""
    found = [] if account.fit.convergence.has_converged else [not_converged(account)]
    found += [_against_direction(name) for name in view_of(account.fit).against_direction]
    if len(account.fit.panel.tasks.answer) >= FEWEST_ANSWERS and account.fit.agreement > MOST_AGREEMENT:
        found.append(_all_alike(account.fit.agreement))
    if isinstance(account.fit.panel, ExperimentPanel):
        found += account.fit.panel.experiment.warnings
    return found


def caution_blocks(account: Account) -> list[Block]:
    """The same as one block, if there are any."""
    found = cautions(account)
    return [Block("Warning", found)] if found else []


def not_converged(account: Account) -> str:
    """The caution about that, with the remedies that are left."""
    convergence = account.fit.convergence
    remedies = []
    if account.effort < MOST_EFFORT:
        longer = min(max(LONGER * account.effort, 1), MOST_EFFORT)
        remedies.append(f"`weighup population` with --effort {longer:g} (effort={longer:g} in Python)")
    if len(account.fit.classes) > 1:
        remedies.append(f"--classes {len(account.fit.classes) - 1}")
    remedies.append("fewer covariates or criteria")
    return (
        f"The fit has not converged at an effort of {account.effort:g}, so its figures and intervals may be "
        f"wrong. The largest R-hat is {convergence.r_hat:.3f} (at most {MOST_R_HAT:g} is needed), and there "
        f"are {convergence.effective_draws:.0f} effective draws of {convergence.slowest} (at least "
        f"{FEWEST_EFFECTIVE} are needed). Try {', or '.join(remedies)}."
    )


def _all_alike(agreement: float) -> str:
    return (
        f"Nearly everyone answered alike: one set of values gives {agreement:.0%} of the answers. Such "
        "answers only set bounds. The model assumes that people differ, so it overstates the gaps between "
        "the figures, and an interval may miss. Ask each person more questions, until some divide people."
    )


def _against_direction(name: str) -> str:
    return (
        f"People's choices go against the stated direction of {name!r}: some clearly prefer the levels that "
        "the problem calls worse. The model can only give them a weight near 0, so its importance and its "
        "trade-offs are wrong, and the other figures may be too. If the direction is a slip, turn it round. "
        "If tastes differ, make the criterion `unordered` or `peak_between`. Then fit again."
    )
