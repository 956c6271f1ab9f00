name: The bakery
hours:
  weekdays: { open: "07:00", close: "18:00" }
  # TODO: open on Sundays too
  saturday: { open: "08:00", close: "14:00" }
