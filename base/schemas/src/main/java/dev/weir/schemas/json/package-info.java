/** JSON Schema, drafts 4 to 2020-12. A {@code $ref} leads only into the schema and its references: nothing is ever fetched. */
@NullMarked
package dev.weir.schemas.json;

import org.jspecify.annotations.NullMarked;
