package identity

import (
	"context"
	"fmt"

	"github.com/lib/pq"
)

// Reach names, for each mapping, the people whom it would give its role to, in order.
func (p *People) Reach(ctx context.Context, mappings []Mapping) ([][]string, error) {
	var groups, addresses pq.StringArray
	for _, mapping := range mappings {
		groups, addresses = append(groups, mapping.Group), append(addresses, mapping.Email)
	}
	const named = "coalesce(nullif(p.email, ''), p.name) AS name"
	db := p.db.Query(ctx)
	inGroups := db.Table("people p, groups_of(p) g").Select("g.name AS group_name, '' AS address, "+named).Where("g.name = ANY (?)", groups).Where(isActive)
	atAddresses := db.Table("people p").Select("'', verified_email, "+named).Where("verified_email = ANY (?)", addresses).Where(isActive)
	var found []struct{ GroupName, Address, Name string }
	if err := db.Table("(? UNION ?) AS reached", inGroups, atAddresses).Order("name").Scan(&found).Error; err != nil {
		return nil, fmt.Errorf("find whom mappings would reach: %w", err)
	}
	names := map[mappingKey][]string{}
	for _, person := range found {
		whom := mappingKey{group: person.GroupName, email: person.Address}
		names[whom] = append(names[whom], person.Name)
	}
	reached := make([][]string, len(mappings))
	for i, mapping := range mappings {
		reached[i] = names[mappingKey{group: mapping.Group, email: mapping.Email}]
	}
	return reached, nil
}
