from io import BytesIO

import numpy as np
from PIL import Image


def view(world, x=0, y=0, span=16, size=64, **how):
    return np.asarray(Image.open(BytesIO(world.view(x, y, span, size, **how)))).astype(int)


def psnr(one, other):
    return 10 * np.log10(255**2 / max(np.square(np.subtract(one, other, dtype=float)).mean(), 1e-9))
