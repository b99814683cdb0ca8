"""Rules whose target a run can meet, so that it gives their model."""

from mvbounds import Defer, Flag


def with_target(rule, target):
    return Defer(target) if isinstance(rule, Defer) else Flag(rule.flagged_class, target)


def within_reach(result, rule):
    certificate = result.certificate(rule)
    return rule if certificate.meets_target else with_target(rule, certificate.guarantee.value)
