package rules

// Consequences is what a write does to the pods and claims of an object.
type Consequences struct {
	// RolledBy is the path under which a change makes the controller replace running
	// pods, or "" if it replaces none.
	RolledBy string

	Created, Replaced, Deleted Group
	DestroyedClaims            Group
	// HeldClaims are all claims of an object that is deleted, whether or not they go with it.
	HeldClaims Group
	// GrownClaims is set if larger claim templates are all that keeps the server from taking the update.
	GrownClaims Group
}

// Group is some pods or claims.
type Group struct {
	Count int64
	// Names are those of the first maxNames, if names can be foreseen.
	Names []string
}

// maxNames bounds a group's memory: a set can ask for two billion pods.
const maxNames = 100

// Add adds count members, and asks for the names that there is room for.
func (g *Group) Add(count int64, name func(i int64) string) {
	for i := int64(0); i < count && len(g.Names) < maxNames; i++ {
		g.Names = append(g.Names, name(i))
	}
	g.Count += max(count, 0)
}

// GroupOf returns the group of one object.
func GroupOf(name string) Group { return Group{Count: 1, Names: []string{name}} }
