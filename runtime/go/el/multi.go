package el

type multiValue struct{}

func (c *compiler) closeChain(n node, _ int) node { return n }
