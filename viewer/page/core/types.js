// The shapes of the server's answers. docs/viewer.md lists the routes that give them.

/** @typedef {Record<string, string | number | boolean | string[] | undefined>} Query */
/** @typedef {{start: number, end: number}} Span  Nanoseconds from time zero, half open. */

/**
 * @typedef {object} Trace
 * @property {string} name
 * @property {string} path
 * @property {number} switches
 * @property {string} about  one line: its command, length, cores and counts
 * @property {number} end
 * @property {Span} range  what the command line selected
 * @property {boolean} has_span  that range is one span of a mark, which names a thread
 * @property {boolean} has_switches
 * @property {boolean} has_samples
 * @property {boolean} has_times
 */

/** @typedef {{name: string, value: string, help: string}} Flag  `value` is empty where it takes none. */

/**
 * @typedef {object} ViewFacts  A row of the table of views.
 * @property {string} name
 * @property {string} title
 * @property {string} group
 * @property {string} summary
 * @property {string} operand  the flag that stands for the word after the trace; may be empty
 * @property {("switches" | "samples" | "two_traces" | "whole_trace")[]} needs
 * @property {Flag[]} flags
 */

/**
 * @typedef {object} Column
 * @property {string} key
 * @property {string} title
 * @property {string} help
 * @property {"text" | "id" | "figure" | "percent" | "color"} kind
 * @property {"time" | "duration" | ""} unit  its values are then nanoseconds
 * @property {boolean} detail  hidden unless chosen
 * @property {boolean} blank  no row has a value in it
 * @property {boolean} tree
 */

/**
 * @typedef {object} Row
 * @property {number | null} id  its thread or function
 * @property {number} key  its place in a tree, the same in every range
 * @property {number} depth
 * @property {boolean | null} open  null where it has no children
 * @property {boolean} marked  by its query: a sampled source line; in the call tree, its parent's hot child
 * @property {(string | number | boolean | null)[]} values
 * @property {string[]} texts
 * @property {{column: number, thread?: number, function?: number}[]} links  the cells that name one
 */

/**
 * @typedef {object} Table  A window on one table of a result, and what the result says beside its tables.
 * @property {Column[]} columns
 * @property {Row[]} rows
 * @property {number} first
 * @property {number} total
 * @property {number} most  its largest count, to shade cells by
 * @property {number[]} opened  the keys of the rows that `hot` or `find` opened
 * @property {number[]} hot_path
 * @property {number | null} found  where the row that `hot` or `find` led to stands
 * @property {number | null} found_key
 * @property {number | null} node  where the row with that key stands, while it is shown
 * @property {number} matches  how many threads or functions the search found
 * @property {{key: string, title: string}[]} tables  all of the result's
 * @property {Record<string, string>} fields  as text
 * @property {[string, string][]} headlines  those of the fields that are for the eye, by title
 * @property {string[]} closing  its conclusion, by paragraph
 * @property {string[]} warnings
 */

/**
 * @typedef {object} TrackSpan  `from` and `to` are its columns within the chart; `start` and `end` its whole time.
 * @property {number} from
 * @property {number} to
 * @property {number} start
 * @property {number} end
 * @property {number} row
 * @property {string} color
 * @property {string} text_color
 * @property {string} [name]
 * @property {boolean} [moment]
 * @property {Card} [card]
 */

/**
 * @typedef {object} Track  render/track.h describes it. What its shape has no use for is empty.
 * @property {string} kind
 * @property {"bands" | "spans" | "counter"} shape
 * @property {number} id  a lane's core or thread
 * @property {string} label
 * @property {string} note
 * @property {string} [subtitle]
 * @property {string} [group]  lanes of one socket share it
 * @property {string} [color]
 * @property {boolean} joins_previous
 * @property {boolean} overlay
 * @property {string} stacks  see chart/stacks.js
 * @property {{from: number, to: number, occupant: number, text: string, color: string}[]} labels
 * @property {TrackSpan[]} spans
 * @property {number} rows
 * @property {number} left_out
 * @property {{color: string, heights: string}[]} series  base 64: a height from 0 to 255 for each column
 * @property {string} [top]
 * @property {number} [level]
 * @property {string} [level_name]
 * @property {number[]} gaps  first column, the one beyond, …
 * @property {Track[]} parts
 */

/** @typedef {{name: string, title: string, usual: boolean, shown: boolean}} TrackKind */

/**
 * @typedef {object} Chart  Places along the time axis are in columns.
 * @property {Span} range
 * @property {number} columns
 * @property {number} trace_end  beside a longer trace, the axis goes on beyond it
 * @property {{at: number, label: string}[]} ticks
 * @property {Track[]} header
 * @property {number} first
 * @property {number} total
 * @property {Track[]} lanes
 * @property {{id: number, lane: number}[]} guests  where the threads that were asked for by id have their lanes
 * @property {{color: string, hop: boolean, points: number[]}[]} arrows  column and lane left, column and lane entered, …
 * @property {TrackSpan[]} pauses
 * @property {{label: string, color: string, hatched: boolean}[]} key
 * @property {TrackKind[]} kinds
 * @property {string} [note]
 * @property {string[]} warnings
 */

/** @typedef {{thread: number, name: string, time: number, follow: number}} Waker  `follow` is the time to go to. */

/**
 * @typedef {object} Card  What there is to say about one slice, wait or function.
 * @property {string} title
 * @property {string} [color]
 * @property {[string, string][]} lines
 * @property {Span} [span]  of a thread's stretch in one state
 * @property {string[]} [stack]  the functions at which it blocked, innermost first
 * @property {{title: string, rows: [string, string][]}[]} [lists]  stacks with their lines, and who held the core
 * @property {string} [hint]  what the trace lacks
 * @property {Waker} [waker]
 */

/**
 * @typedef {object} Frame
 * @property {number} key
 * @property {number | null} id  its function
 * @property {number} depth
 * @property {number} from  as a share of the width
 * @property {number} to
 * @property {string} color
 * @property {string} text_color
 * @property {boolean} [merged]  it stands for siblings too narrow to draw
 * @property {boolean} [hot]
 * @property {boolean} [found]  by the search
 * @property {Card} card
 */

/** @typedef {{frames: Frame[], found: number | null, warnings: string[]}} Flame  `found` is the key of `find`'s widest frame. */

/**
 * @typedef {object} Answers
 * @property {{traces: Trace[], given: [string, string][]}} trace
 * @property {{views: ViewFacts[]}} views
 * @property {Table} table
 * @property {Chart} tracks
 * @property {Card} detail
 * @property {Flame} flame
 * @property {{threads: number[], function: number | null}} counterparts
 */

export {};
