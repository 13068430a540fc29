"""The kinematics of rigid bodies in short solutions: relative motion and instant centres."""
