"""A body that starts with a given speed in a given direction, or that keeps a given speed."""

from mechsolve.algebra.rates import dot
from mechsolve.algebra.sums import Sum
from mechsolve.analyses.short.laws import Law
from mechsolve.analyses.short.methods.lines import letter_of
from mechsolve.analyses.short.sheet import Worksheet
from mechsolve.model.asked import Speed


def offer(sheet: Worksheet) -> None:
    mechanism, start = sheet.start.basis.whole.mechanism, sheet.start
    if start.basis is not start.basis.whole:
        return
    for given in mechanism.given:
        if given.body and given.order == 1 and given.law.lone_symbol in mechanism.parameters:
            steady = Speed(subject=mechanism.bodies[given.body].com).formula(start.basis.system)
            sheet.call(start, steady, given.law)
    for name, launch in mechanism.launches.items():
        body = mechanism.bodies[name]
        sheet.call(start, Speed(subject=body.com).formula(start.basis.system), launch.speed)
        speed = letter_of(sheet, start, Speed(subject=body.com))
        stated = sheet.at(start, launch.speed)
        sheet.offer(Law(speed, stated if sheet.value(stated) > 0 else -stated, cost=0.2))
        for own in (dot(q) for q, _ in body.joint.freedoms() if dot(q) in mechanism.initial):
            value = sheet.at(start, mechanism.initial_value(own))
            sheet.offer(Law(sheet.at(start, Sum.of(own)), value, cost=0.5))
