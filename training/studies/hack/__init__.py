"""The HaCk study of silhouette classifiers."""
