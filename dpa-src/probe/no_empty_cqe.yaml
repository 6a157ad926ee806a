# For the check that a notification needs this feature.
Feature_list:
  Generating_Empty_CQE: false
