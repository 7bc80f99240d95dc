package bridge

import (
	"fmt"
	"reflect"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kuberules/kuberules/internal/kinds"
	"github.com/kuberules/kuberules/internal/server"
)

// use returns the entry of a resource. On its first use it imports the objects that the fake started with.
func (l *Link) use(r Resource) (*kinds.Kind, error) {
	kind, err := l.entry(r)
	if err != nil || l.copies[r] != nil {
		return kind, err
	}
	l.copies[r], l.used = map[objectKey]Object{}, append(l.used, r)
	return kind, l.importAll(r)
}

// served returns the name of r in the server, which a fake only guesses from the kind.
func (c *Cluster) served(r Resource) schema.GroupVersionResource {
	return r.GroupVersion().WithResource(c.known(r).Resource)
}

func (l *Link) importAll(r Resource) error {
	objects, err := l.backing.List(r)
	if err != nil {
		return nil //nolint:nilerr // A fake that cannot list a kind can still get its objects.
	}
	held := make(map[objectKey]bool, len(objects))
	for _, obj := range objects {
		key := objectKey{obj.GetNamespace(), obj.GetName()}
		if held[key] = true; !reflect.DeepEqual(l.copies[r][key], obj) {
			if err := l.importObject(r, key); err != nil {
				return err
			}
		}
	}
	for key := range l.copies[r] {
		if !held[key] {
			if err := l.importObject(r, key); err != nil {
				return err
			}
		}
	}
	return nil
}

// importObject stores what the fake holds under a key, if a test has changed that directly.
func (l *Link) importObject(r Resource, key objectKey) error {
	if key.name == "" {
		return nil
	}
	obj, err := l.backing.Get(r, key.namespace, key.name)
	if err != nil || reflect.DeepEqual(l.copies[r][key], obj) {
		return err
	}
	if err := l.copyChanges(); err != nil {
		return err
	}
	if obj == nil {
		delete(l.copies[r], key)
		err = l.Server.Purge(l.served(r), key.namespace, key.name)
	} else {
		l.copies[r][key] = obj
		l.learnScope(r, key.namespace)
		_, err = l.Server.Seed(l.served(r), obj)
	}
	if err != nil {
		delete(l.copies[r], key)
		return fmt.Errorf("the fake holds the %s %q, which no server could: %w", r.Kind, key.name, err)
	}
	return l.copyChangesExcept(l, r) // the fake has raised its own event
}

func (c *Cluster) copyChanges() error { return c.copyChangesExcept(nil, Resource{}) }

// copyChangesExcept brings the watches and the fakes' own stores up to date, except one resource of one fake.
func (c *Cluster) copyChangesExcept(source *Link, taken Resource) error {
	for {
		change, ok := c.nextChange()
		if !ok {
			return nil
		}
		c.notifyWatches(change)
		for _, l := range c.links {
			for _, r := range l.used {
				if l == source && r == taken {
					continue
				}
				if err := l.copyChange(r, change); err != nil {
					return err
				}
			}
		}
	}
}

func (c *Cluster) nextChange() (change server.Change, ok bool) {
	c.changesMu.Lock()
	defer c.changesMu.Unlock()
	if ok = len(c.changes) > 0; ok {
		change, c.changes = c.changes[0], c.changes[1:]
	}
	return change, ok
}

func (l *Link) copyChange(r Resource, change server.Change) error {
	viewed, err := l.Server.View(l.served(r), change.New)
	if viewed == nil || err != nil {
		return err
	}
	key := objectKey{viewed.Typed.GetNamespace(), viewed.Typed.GetName()}
	old := l.copies[r][key]
	// Also if a full watch makes the fake panic, as it has stored the change by then.
	defer l.noteCopy(r, key)
	switch {
	case change.Removed && old == nil:
		return nil
	case change.Removed:
		return l.backing.Remove(r, old)
	}
	obj, err := l.backing.Native(r, viewed)
	if err != nil {
		return err
	}
	return l.backing.Put(r, obj, old)
}

func (l *Link) noteCopy(r Resource, key objectKey) {
	if held, _ := l.backing.Get(r, key.namespace, key.name); held != nil {
		l.copies[r][key] = held
	} else {
		delete(l.copies[r], key)
	}
}
