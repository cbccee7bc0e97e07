/** Reads records for people to look at, in bounded memory, without joining a group. */
@NullMarked
package dev.weir.admin.records;

import org.jspecify.annotations.NullMarked;
