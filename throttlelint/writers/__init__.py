"""Results as text, data, scripts and pages. Users' text stays text in each."""
