package endpoints

// A partition divides the numbers from 0 to n-1 into classes. It starts with one
// class, which [partition.separate] makes finer.
type partition struct {
	classOf []int // for each number
	// successor has an entry for each class: the class that its numbers last left for.
	successor []int
}

func newPartition(n, expectedClasses int) partition {
	room := make([]int, n+1, n+1+expectedClasses)
	return partition{classOf: room[:n], successor: room[n:]}
}

// separate parts the listed numbers from the unlisted ones in each class: the listed
// leave together for a new class. Its cost is that of the list, however large n is.
func (p *partition) separate(list []int) {
	firstNew := len(p.successor)
	isNew := func(class int) bool { return class >= firstNew }
	for _, number := range list {
		class := p.classOf[number]
		if isNew(class) {
			continue // the list repeats the number
		}
		if !isNew(p.successor[class]) {
			p.successor[class] = len(p.successor)
			p.successor = append(p.successor, 0)
		}
		p.classOf[number] = p.successor[class]
	}
}

// finish drops the classes that all have left, numbers the rest in order of their
// lowest member, and returns the class of each number. It uses p up.
func (p *partition) finish() (classOf []int, classes int) {
	const unseen = -1
	final := p.successor
	for class := range final {
		final[class] = unseen
	}
	for number, class := range p.classOf {
		if final[class] == unseen {
			final[class] = classes
			classes++
		}
		p.classOf[number] = final[class]
	}
	return p.classOf, classes
}
