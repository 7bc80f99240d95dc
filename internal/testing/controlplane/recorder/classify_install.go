package recorder

import (
	"crypto/rand"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"
)

const (
	flowSchemas    = "/apis/flowcontrol.apiserver.k8s.io/v1/flowschemas"
	priorityLevels = "/apis/flowcontrol.apiserver.k8s.io/v1/prioritylevelconfigurations"
)

// awaitReady returns once the server has made its built-in objects.
func (p *plane) awaitReady() error {
	return await("the server to be ready", func() (bool, error) {
		response, err := p.Do(http.MethodGet, "/readyz", nil)
		return response.Code == http.StatusOK, err
	})
}

// readBuiltin notes the schemas and levels that the server makes for itself.
func (c *classifier) readBuiltin() error {
	if err := c.awaitReady(); err != nil {
		return err
	}
	c.builtin = map[string]object{}
	for _, collection := range []string{flowSchemas, priorityLevels} {
		items, err := list[object](c.plane, collection)
		if err != nil {
			return err
		}
		for _, item := range items {
			c.builtin[collection+"/"+nameOf(item)] = item
		}
	}
	return nil
}

// install puts the levels and schemas of set in force beside the built-in ones,
// and reads them all back into set.
func (c *classifier) install(set *classifyCase) error {
	var levels []object
	for _, name := range set.PriorityLevels {
		level := object{"metadata": object{"name": name}}
		if c.builtin[priorityLevels+"/"+name] == nil {
			level["spec"] = object{"type": "Limited", "limited": object{"limitResponse": object{"type": "Queue", "queuing": object{}}}}
		}
		levels = append(levels, level)
	}
	// The server acts on changes in order, so the status of a last schema, which
	// matches nothing, shows that it has acted on all. Its name is new each time,
	// since the server writes the status of one name only a few times a minute.
	markerName := "marker-" + strings.ToLower(rand.Text())
	marker := object{"metadata": object{"name": markerName}, "spec": object{"priorityLevelConfiguration": object{"name": "catch-all"}}}
	c.names = map[string]string{}
	levels, err := c.replace(priorityLevels, levels)
	if err != nil {
		return err
	}
	if _, err := c.replace(flowSchemas, append(set.Schemas, marker)); err != nil {
		return err
	}
	set.PriorityLevels = nil
	for _, level := range levels {
		set.PriorityLevels = append(set.PriorityLevels, nameOf(level))
	}
	return await("the server to use the schemas", func() (bool, error) {
		schemas, err := list[object](c.plane, flowSchemas)
		set.Schemas = nil
		for _, schema := range schemas {
			condition := danglingCondition(schema)
			exists := slices.Contains(set.PriorityLevels, lookup[string](schema, "spec", "priorityLevelConfiguration", "name"))
			if condition == nil || (condition["status"] == "False") != exists {
				return false, nil
			}
			delete(condition, "lastTransitionTime")
			schema["apiVersion"], schema["kind"] = "flowcontrol.apiserver.k8s.io/v1", "FlowSchema"
			schema["metadata"] = object{"name": nameOf(schema)}
			if nameOf(schema) != markerName {
				set.Schemas = append(set.Schemas, schema)
			}
		}
		return true, err
	})
}

// replace leaves in a collection the built-in objects and the wanted ones, and
// returns them as stored.
func (c *classifier) replace(collection string, wanted []object) ([]object, error) {
	stale, err := list[object](c.plane, collection)
	if err != nil {
		return nil, err
	}
	for _, o := range stale {
		if path := collection + "/" + nameOf(o); c.builtin[path] == nil {
			if err := c.Call(http.MethodDelete, path, nil, nil); err != nil {
				return nil, err
			}
		}
	}
	for _, o := range wanted {
		if builtin := c.builtin[collection+"/"+nameOf(o)]; builtin == nil {
			err = c.add(collection, o)
		} else if o["spec"] != nil && !reflect.DeepEqual(o["spec"], builtin["spec"]) {
			err = fmt.Errorf("%q is built in, with another spec: leave it out", nameOf(o))
		}
		if err != nil {
			return nil, err
		}
	}
	stored, err := list[object](c.plane, collection)
	for _, o := range stored {
		c.names[lookup[string](o, "metadata", "uid")] = nameOf(o)
	}
	return stored, err
}

// add creates a level or a schema. It waits for a schema's status: in a burst of
// changes the server writes that several times, and then pauses for a minute.
func (c *classifier) add(collection string, o object) error {
	if err := c.Call(http.MethodPost, collection, o, nil); err != nil || collection != flowSchemas {
		return err
	}
	return await("the status of "+nameOf(o), func() (bool, error) {
		var stored object
		err := c.Get(collection+"/"+nameOf(o), &stored)
		return danglingCondition(stored) != nil, err
	})
}

func danglingCondition(schema object) object {
	for _, condition := range lookup[[]any](schema, "status", "conditions") {
		if fields, _ := condition.(object); fields["type"] == "Dangling" {
			return fields
		}
	}
	return nil
}
