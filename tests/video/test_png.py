import io

import numpy as np
from PIL import Image

from c128basic.png import encode_png


def test_another_library_reads_the_same_pixels():
    picture = np.random.default_rng(1).integers(0, 256, (7, 26, 3), np.uint8)[:, ::2]
    assert (np.asarray(Image.open(io.BytesIO(encode_png(picture)))) == picture).all()
