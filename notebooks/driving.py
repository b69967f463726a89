"""A small world for the fuzzy car: obstacles, a goal, and a driver to learn from."""

import numpy as np
import pandas as pd

OBSTACLES = np.array([[5.0, 2.6, 2.0], [10.0, 7.0, 2.2]])  # x, y and radius
GOAL, GOAL_RADIUS = np.array([15.0, 5.0]), 0.6
SPEED, MOST_EPOCHS = 0.25, 120
LANE = [0, 5, 10, 15, 17], [5.5, 6.2, 3.0, 5.0, 5.8]


def starts(count, seed):
    random = np.random.default_rng(seed)
    x, y, heading = random.uniform([0, 3, -40], [1, 8, 40], (count, 3)).T
    return pd.DataFrame({"x": x, "y": y, "heading": heading})


def driver(cars):
    """Aims at the lane a little way ahead, and turns halfway there at each step."""
    wanted = np.degrees(np.arctan2(np.interp(cars["x"] + 1.2, *LANE) - cars["y"], 1.2))
    return cars["heading"] + 0.5 * (wanted - cars["heading"])


def drive(steer, cars, jolt=0.0):
    """Every car's states until it arrives or crashes, and which cars arrived."""
    random, states, arrived = np.random.default_rng(0), [], pd.Series(False, cars.index)
    for _ in range(MOST_EPOCHS):
        cars = cars.assign(next_heading=np.asarray(steer(cars[["x", "y", "heading"]])))
        states.append(cars)
        heading = cars["next_heading"] + random.normal(0, jolt, len(cars))
        x = cars["x"] + SPEED * np.cos(np.radians(heading))
        y = cars["y"] + SPEED * np.sin(np.radians(heading))
        crashed = np.any([np.hypot(x - a, y - b) <= r for a, b, r in OBSTACLES], axis=0)
        home = np.hypot(x - GOAL[0], y - GOAL[1]) <= GOAL_RADIUS
        arrived[home.index[home]] = True
        cars = pd.DataFrame({"x": x, "y": y, "heading": heading})[~(crashed | home) & (x < 16)]
        if cars.empty:
            break
    return pd.concat(states), arrived


def draw(ax, states, title):
    from matplotlib.patches import Circle

    for x, y, radius in OBSTACLES:
        ax.add_patch(Circle((x, y), radius, color="0.75"))
    ax.add_patch(Circle(GOAL, GOAL_RADIUS, color="#009E73", alpha=0.5))
    for _, path in states.groupby(level=0):
        ax.plot(path["x"], path["y"], color="#0072B2", linewidth=0.5, alpha=0.5)
    ax.set(xlim=(0, 16), ylim=(0, 10), aspect="equal", title=title)
