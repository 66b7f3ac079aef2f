func.func @f() -> i1 {
	return
}
