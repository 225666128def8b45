from cpumodel.simulation.scene import Scene


def dress(scene: Scene) -> Scene:
    return scene
