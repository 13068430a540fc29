"""Vectors and matrices of three dimensions, over sums, polynomials or floats alike."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from mechsolve.algebra.sums import ONE, ZERO


@dataclass(frozen=True, slots=True)
class Vector:
    x: Any
    y: Any
    z: Any

    def __iter__(self) -> Iterator[Any]:
        return iter((self.x, self.y, self.z))

    def __getitem__(self, index: int) -> Any:
        return (self.x, self.y, self.z)[index]

    def __bool__(self) -> bool:
        return any(self)

    def __add__(self, other: Vector) -> Vector:
        return Vector(self.x + other.x, self.y + other.y, self.z + other.z)

    def __sub__(self, other: Vector) -> Vector:
        return Vector(self.x - other.x, self.y - other.y, self.z - other.z)

    def __neg__(self) -> Vector:
        return Vector(-self.x, -self.y, -self.z)

    def __mul__(self, factor: Any) -> Vector:
        return Vector(self.x * factor, self.y * factor, self.z * factor)

    def dot(self, other: Vector) -> Any:
        return self.x * other.x + self.y * other.y + self.z * other.z

    def cross(self, other: Vector) -> Vector:
        return Vector(
            self.y * other.z - self.z * other.y,
            self.z * other.x - self.x * other.z,
            self.x * other.y - self.y * other.x,
        )

    def map(self, function: Callable[[Any], Any]) -> Vector:
        return Vector(function(self.x), function(self.y), function(self.z))


@dataclass(frozen=True, slots=True)
class Matrix:
    """Its three rows."""

    x: Vector
    y: Vector
    z: Vector

    def __iter__(self) -> Iterator[Vector]:
        return iter((self.x, self.y, self.z))

    def __getitem__(self, index: int) -> Vector:
        return (self.x, self.y, self.z)[index]

    def __bool__(self) -> bool:
        return any(self)

    def __add__(self, other: Matrix) -> Matrix:
        return Matrix(self.x + other.x, self.y + other.y, self.z + other.z)

    def __mul__(self, factor: Any) -> Matrix:
        return Matrix(self.x * factor, self.y * factor, self.z * factor)

    def __call__(self, vector: Vector) -> Vector:
        return Vector(self.x.dot(vector), self.y.dot(vector), self.z.dot(vector))

    def __matmul__(self, other: Matrix) -> Matrix:
        return Matrix(*map(other.T, self))

    @property
    def T(self) -> Matrix:
        return Matrix(*(Vector(*column) for column in zip(*self, strict=True)))

    def map(self, function: Callable[[Any], Any]) -> Matrix:
        return Matrix(*(row.map(function) for row in self))


NULL = Vector(ZERO, ZERO, ZERO)
X, Y, Z = Vector(ONE, ZERO, ZERO), Vector(ZERO, ONE, ZERO), Vector(ZERO, ZERO, ONE)
IDENTITY = Matrix(X, Y, Z)


def diagonal(entries: Vector) -> Matrix:
    return Matrix(X * entries.x, Y * entries.y, Z * entries.z)


def skew(vector: Vector) -> Matrix:
    """The matrix that crosses the vector with whatever it multiplies."""
    x, y, z = vector
    zero = x - x
    return Matrix(Vector(zero, -z, y), Vector(z, zero, -x), Vector(-y, x, zero))


def turn(axis: Vector, cosine: Any, sine: Any) -> Matrix:
    """The rotation about a unit axis, by Rodrigues' formula."""
    along = Matrix(axis * axis.x, axis * axis.y, axis * axis.z)
    cross = skew(axis)
    return along + cross * sine + (cross @ cross) * -cosine


@dataclass(frozen=True, slots=True)
class Placement:
    """A frame B in a frame A: `rotation` is R_AB, and `origin` is p_AB_A."""

    rotation: Matrix = IDENTITY
    origin: Vector = NULL

    def __matmul__(self, other: Placement) -> Placement:
        return Placement(self.rotation @ other.rotation, self(other.origin))

    def __call__(self, point: Vector) -> Vector:
        return self.origin + self.rotation(point)

    def map(self, function: Callable[[Any], Any]) -> Placement:
        return Placement(self.rotation.map(function), self.origin.map(function))
