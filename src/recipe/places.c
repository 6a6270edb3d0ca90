#include "recipe/places.h"

#include "recipe/document.h"

struct blame recipe_blame(const struct recipe *recipe, struct recipe_part part) {
    const struct node *node = node_find(recipe->document, part.section);
    if (!node) {
        node = recipe->document;
    } else if (part.member != WHOLE_SECTION && part.member < node->child_count) {
        node = node->children[part.member];
    }
    return (struct blame){(node->key ? node->key : node)->source.place, part.activity};
}
