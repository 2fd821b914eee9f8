from .datasets.reading import load_dataset as load_dataset
