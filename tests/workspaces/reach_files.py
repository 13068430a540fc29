"""Problem files of arms, from short descriptions."""


def arm_file(*rows, plane="xy", section=None):
    """Standard rows (kind, a, limits[, alpha, d, theta]); angles and revolute limits in degrees."""
    lines = ['kind = "manipulator"', 'convention = "standard"']
    for index, (kind, a, limits, *more) in enumerate(rows, 1):
        alpha, d, theta = (*more, 0, 0, 0)[:3]
        joint, unit = ("revolute", "deg") if kind == "R" else ("prismatic", "m")
        lines += [
            "[[links]]",
            f'joint = "{joint}"',
            f'coordinate = "q_{index}"',
            f"a = {a}",
            f"d = {d}",
        ]
        lines += [f'alpha = "{alpha} deg"', f'theta = "{theta} deg"']
        lines += [f"limits = {[f'{end} {unit}' for end in limits]}"] if limits else []
    lines += ["[workspace]", f'plane = "{plane}"']
    return "\n".join(lines + [f"section = {section}"] * (section is not None)) + "\n"


def planar_file(lengths, limits):
    return arm_file(*(("R", length, own) for length, own in zip(lengths, limits, strict=True)))
