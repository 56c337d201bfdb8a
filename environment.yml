# micromamba create -f environment.yml && micromamba activate shufflelab
name: shufflelab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.11
  - pip
  - pip:
      - --constraint constraints.txt
      - --editable .[test]
