module planner

go 1.22
