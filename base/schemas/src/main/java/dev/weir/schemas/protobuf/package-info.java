/**
 * Protobuf's schemas. Wire parses the text, which becomes a descriptor, and Google's library checks that and converts the records.
 * Clients send a schema as text or as a serialized descriptor, and both give the same canonical text.
 */
@NullMarked
package dev.weir.schemas.protobuf;

import org.jspecify.annotations.NullMarked;
