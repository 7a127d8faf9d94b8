quadriga_add_example(mrf_stereo quadriga::mrf)
quadriga_add_example(mrf_segmentation quadriga::mrf)
quadriga_add_example(mrf_denoising quadriga::mrf)
quadriga_add_example(mrf_neighbourhoods quadriga::mrf)
