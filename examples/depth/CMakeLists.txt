quadriga_add_example(depth quadriga::depth)
