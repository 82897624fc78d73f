// Generated from protocol/schema.json by `npm run types`.
export as namespace Wire;

export type Anything =
  | AddBot
  | Answer
  | Answered
  | Ask
  | Asked
  | Board
  | BoardChoice
  | BoardInput
  | Boards
  | Channel
  | ChatLine
  | ChatMode
  | Choice
  | Choose
  | Code
  | Create
  | Dealt
  | DealtTable
  | DiceRule
  | Digest
  | EndRound
  | EndTable
  | Ending
  | Enter
  | Entered
  | Finish
  | FinishTournament
  | Follow
  | FollowLost
  | GameSummary
  | GameSummaryPage
  | Header
  | Join
  | LiveBoard
  | Move
  | Next
  | Notice
  | Numbered
  | Outcome
  | Overdue
  | Phase
  | Player
  | PublicKey
  | Question
  | QuickMatch
  | Receipt
  | Record
  | RecordedMove
  | Refusal
  | RemoveExtraSeats
  | Removed
  | Rename
  | RenameEntrant
  | Request
  | RequestId
  | ResignReason
  | Resignation
  | Resigned
  | Resume
  | Roll
  | RoomSummary
  | RoomSummaryPage
  | Round
  | RoundClock
  | RoundDealt
  | Rules
  | SeatlessMember
  | Secret
  | SentChoice
  | ServerInfo
  | ServerMessage
  | SetQuestions
  | Settings
  | SettingsChange
  | Spectator
  | StandingRow
  | State
  | StayReason
  | Step
  | StoppedBy
  | Strength
  | TableEnded
  | TableOf
  | TablesReady
  | TablesStopped
  | Thrown
  | Tournament
  | TournamentFinished
  | TournamentFormat
  | TournamentResults
  | TournamentSettings
  | UsedLink
  | VoidReason
  | Waiting
  | WaitingTable
  | Watch
  | Welcome
  | Withdrew;
export type Strength = "random" | "furthest" | "best";
export type Ask = "never" | "jumps" | "throws";
export type BoardChoice = string | BoardInput;
export type Phase = "lobby" | "shuffling" | "playing" | "finished" | "between";
export type Channel = "players" | "spectators";
export type ChatMode = "on" | "reactions" | "off";
export type Choice = "none" | "die" | "direction";
export type Code =
  | "bad_message"
  | "invalid_name"
  | "invalid_board"
  | "invalid_rules"
  | "room_not_found"
  | "room_full"
  | "room_locked"
  | "no_spectators"
  | "removed"
  | "bad_token"
  | "not_in_room"
  | "already_in_room"
  | "not_host"
  | "not_a_player"
  | "not_playing"
  | "game_in_progress"
  | "stale_game"
  | "stale_turn"
  | "not_your_turn"
  | "paused"
  | "too_few_players"
  | "not_away"
  | "not_found"
  | "bad_reveal"
  | "muted"
  | "disabled"
  | "rate_limited"
  | "unavailable"
  | "unreadable"
  | "banned"
  | "bad_link"
  | "bad_choice"
  | "invalid_questions"
  | "bad_answer"
  | "password_needed"
  | "feature_needed";
export type TournamentFormat = "rounds" | "knockout";
export type Enter = "any" | "six" | "one_or_six";
export type Finish = "exact" | "bounce" | "reach";
export type Secret = string;
export type StoppedBy = "host" | "time";
export type Digest = string;
export type Ending = "won" | "resigned" | "capped" | "abandoned";
export type PublicKey = string;
export type Step =
  | {
      from: number;
      kind: "walked";
      to: number;
    }
  | {
      from: number;
      kind: "bounced";
      to: number;
    }
  | {
      from: number;
      kind: "climbed";
      to: number;
    }
  | {
      from: number;
      kind: "slid";
      to: number;
    }
  | {
      from: number;
      kind: "bumped";
      seat: number;
      to: number;
    }
  | {
      kind: "stayed";
      reason: StayReason;
    }
  | {
      from: number;
      kind: "returned";
      to: number;
    }
  | {
      kind: "again";
    }
  | {
      kind: "must_miss";
    }
  | {
      kind: "missed";
      seat: number;
    }
  | {
      kind: "finished";
      place: number;
    }
  | {
      from: number;
      kind: "retreated";
      to: number;
    };
export type StayReason = "not_entered" | "zero" | "overshoot" | "wrong_answer";
export type Notice =
  | (Welcome & {
      type: "welcome";
    })
  | (Refusal & {
      type: "error";
    })
  | {
      remaining_ms: number | null;
      turn: number;
      type: "clock";
    }
  | {
      away: string[];
      spectators: number;
      type: "presence";
    }
  | {
      exact: boolean;
      game: string;
      turn: number;
      type: "odds";
      win: number[];
    }
  | (ChatLine & {
      type: "chat";
    })
  | {
      lines: ChatLine[];
      type: "chat_history";
    }
  | (ChatLine & {
      type: "reaction";
    })
  | {
      spectators: Spectator[];
      type: "spectators";
    }
  | (Removed & {
      type: "removed";
    })
  | {
      type: "bots_offered";
    }
  | {
      text: string;
      type: "announcement";
    }
  | {
      type: "pong";
    }
  | (Overdue & {
      type: "overdue";
    })
  | (Dealt & {
      type: "dealt";
    })
  | (RoundClock & {
      type: "round_clock";
    })
  | (Boards & {
      type: "boards";
    })
  | (FollowLost & {
      type: "follow_lost";
    })
  | (Waiting & {
      type: "waiting";
    });
export type ResignReason = "removed_by_host" | "removed_by_operator" | "timeout";
export type RequestId = number | string;
export type Numbered = {
  seq: number;
} & Numbered1;
export type Numbered1 =
  | {
      bot?: boolean;
      member: string;
      name: string;
      seat: number | null;
      type: "joined";
    }
  | {
      member: string;
      players: Player[];
      type: "left";
    }
  | {
      players: Player[];
      type: "seats";
    }
  | (Settings & {
      type: "settings";
    })
  | {
      member: string | null;
      type: "host";
    }
  | {
      muted: boolean;
      type: "muted";
      who: string;
    }
  | {
      attempt: number;
      first: number;
      game: string;
      server_commitment: Digest;
      type: "shuffling";
    }
  | {
      attempt: number;
      header: Header;
      type: "sealed";
    }
  | {
      attempt: number;
      lobby: boolean;
      missing: number[];
      reason: VoidReason;
      seed: Secret;
      type: "voided";
    }
  | {
      game: string;
      header: Header;
      members: string[];
      next: Next;
      secrets: (Secret | null)[];
      type: "started";
    }
  | (Thrown & {
      type: "thrown";
    })
  | (Asked & {
      type: "asked";
    })
  | (Answered & {
      type: "answered";
    })
  | {
      auto?: boolean;
      by?: number | null;
      dice: number[];
      from: number;
      link?: Secret | null;
      next: Next | null;
      option?: number | null;
      right?: boolean | null;
      right_options?: number[];
      seat: number;
      steps: Step[];
      to: number;
      turn: number;
      type: "moved";
    }
  | (Resigned & {
      type: "resigned";
    })
  | {
      next: Next | null;
      paused: boolean;
      type: "paused";
    }
  | (Outcome & {
      type: "finished";
    })
  | {
      member: string;
      type: "rematch";
    }
  | {
      type: "records_deleted";
    }
  | (Entered & {
      type: "entered";
    })
  | (Withdrew & {
      type: "withdrew";
    })
  | (TournamentSettings & {
      type: "tournament_settings";
    })
  | (RoundDealt & {
      type: "round_dealt";
    })
  | (TablesReady & {
      type: "tables_ready";
    })
  | (TablesStopped & {
      type: "tables_stopped";
    })
  | (TableEnded & {
      type: "table_ended";
    })
  | (TournamentFinished & {
      type: "tournament_finished";
    });
export type VoidReason = "timeout" | "bad_reveal" | "reloaded" | "closed";
export type Request = {
  id?: RequestId | null;
  once?: string | null;
} & Request1;
export type Request1 =
  | (Create & {
      type: "create";
    })
  | (Join & {
      type: "join";
    })
  | (Watch & {
      type: "watch";
    })
  | (Resume & {
      type: "resume";
    })
  | (QuickMatch & {
      type: "quick_match";
    })
  | {
      type: "ping";
    }
  | {
      type: "start";
    }
  | {
      attempt: number;
      commitment: Digest;
      game: string;
      type: "commit";
    }
  | {
      attempt: number;
      game: string;
      secret: Secret;
      type: "reveal";
    }
  | (Roll & {
      type: "roll";
    })
  | (Choose & {
      type: "choose";
    })
  | (Answer & {
      type: "answer";
    })
  | (SetQuestions & {
      type: "set_questions";
    })
  | {
      game?: string | null;
      seat?: number | null;
      type: "resign";
    }
  | {
      type: "leave";
    }
  | {
      game?: string | null;
      type: "rematch";
    }
  | {
      name?: string | null;
      type: "add_seat";
    }
  | (AddBot & {
      type: "add_bot";
    })
  | {
      type: "fill_with_bots";
    }
  | {
      seat: number;
      type: "remove_seat";
    }
  | (RemoveExtraSeats & {
      type: "remove_extra_seats";
    })
  | (Rename & {
      type: "rename";
    })
  | {
      on: boolean;
      seat?: number | null;
      type: "auto_throw";
    }
  | (SettingsChange & {
      type: "configure";
    })
  | {
      order: number[];
      type: "reorder";
    }
  | {
      type: "remove";
      who: string;
    }
  | {
      muted: boolean;
      type: "mute";
      who: string;
    }
  | {
      member: string;
      type: "hand_over";
    }
  | {
      paused: boolean;
      type: "pause";
    }
  | {
      turn: number;
      type: "throw_for";
    }
  | {
      game?: string | null;
      type: "abandon";
    }
  | {
      type: "delete_records";
    }
  | {
      type: "list_spectators";
    }
  | {
      text: string;
      type: "chat";
    }
  | {
      emoji: string;
      type: "react";
    }
  | (Create & {
      type: "create_tournament";
    })
  | (Follow & {
      type: "follow";
    })
  | (EndTable & {
      type: "end_table";
    })
  | (EndRound & {
      type: "end_round";
    })
  | (FinishTournament & {
      type: "finish_tournament";
    })
  | (RenameEntrant & {
      type: "rename_entrant";
    });
export type ServerMessage = Numbered | Notice;

export interface AddBot {
  strength?: Strength;
}
export interface Answer {
  game?: string | null;
  option: number;
  seat?: number | null;
  turn: number;
}
export interface Answered {
  seat: number;
  turn: number;
}
export interface Asked {
  answered?: number[];
  answerer: string;
  dice: number[];
  options: string[];
  seat: number;
  text: string;
  turn: number;
}
export interface Board {
  cells: number;
  ladders: [number, number][];
  snakes: [number, number][];
}
export interface BoardInput {
  cells?: number;
  ladders?: [number, number][];
  snakes?: [number, number][];
}
export interface Boards {
  round: number;
  tables: LiveBoard[];
}
export interface LiveBoard {
  away: string[];
  out: number[];
  phase: Phase;
  positions: number[];
  seat: number | null;
  table: number;
  turn: number | null;
  waiting_for: string[];
}
export interface ChatLine {
  channel: Channel;
  from: string;
  name: string;
  text: string;
}
export interface Choose {
  by: number;
  game?: string | null;
  turn: number;
}
export interface Create {
  board?: BoardChoice | null;
  bot_accuracy?: number | null;
  chat?: ChatMode | null;
  features?: string[] | null;
  format?: TournamentFormat | null;
  generated_names?: boolean | null;
  locked?: boolean | null;
  max_seats?: number | null;
  name?: string | null;
  odds?: boolean;
  one_seat_each?: boolean | null;
  password?: string | null;
  public?: boolean | null;
  round_seconds?: number | null;
  rounds?: number | null;
  rules?: Rules | null;
  seat?: boolean | null;
  shuffle?: boolean;
  spectators?: boolean | null;
  table_size?: number | null;
  title?: string | null;
  token?: Secret | null;
  turn_seconds?: number | null;
}
export interface Rules {
  again_cells?: number[];
  again_on_doubles?: boolean;
  again_on_six?: boolean;
  ask?: Ask;
  bump?: boolean;
  chain?: boolean;
  choice?: Choice;
  dice?: DiceRule;
  enter?: Enter;
  finish?: Finish;
  max_throws?: number | null;
  miss_cells?: number[];
  places?: number | null;
  safe_cells?: number[];
  snakes_to_one?: boolean;
  start?: number;
  triple_penalty?: boolean;
}
export interface DiceRule {
  count?: number;
  faces?: number[] | null;
  sides?: number | null;
  weights?: number[] | null;
}
export interface Dealt {
  room: string;
  round: number;
  table: number;
}
export interface DealtTable {
  ended?: boolean;
  game: string | null;
  members: string[];
  stopped?: StoppedBy | null;
  watch_code: string;
  winner: string | null;
}
export interface EndRound {
  round: number;
}
export interface EndTable {
  round: number;
  table: number;
}
export interface Entered {
  bot?: boolean;
  member: string;
  name: string;
  strength?: Strength;
}
export interface FinishTournament {}
export interface Follow {
  count: number;
  from: number;
}
export interface FollowLost {}
export interface GameSummary {
  cells: number;
  ending: Ending;
  finished_at: number;
  game: string;
  players: string[];
  throws: number;
  title: string;
  winner: number | null;
}
export interface GameSummaryPage {
  items: GameSummary[];
  next: string | null;
}
export interface Header {
  attempt: number;
  board: Board;
  commitments: (Digest | null)[];
  first: number;
  game: string;
  players: string[];
  public_key: PublicKey;
  rules: Rules;
  server_commitment: Digest;
  version: number;
}
export interface Join {
  features?: string[] | null;
  name?: string | null;
  next_game?: boolean;
  odds?: boolean;
  room: string;
  shuffle?: boolean;
  token?: Secret | null;
}
export interface Move {
  by?: number | null;
  dice: number[];
  from: number;
  link?: Secret | null;
  option?: number | null;
  right?: boolean | null;
  right_options?: number[];
  seat: number;
  steps: Step[];
  to: number;
  turn: number;
}
export interface Next {
  member: string;
  seat: number;
  turn: number;
}
export interface Welcome {
  features?: string[];
  log: string;
  member?: string | null;
  room: string;
  seats?: number[] | null;
  seq: number;
  spectator?: string | null;
  state?: State | null;
  token?: Secret | null;
  tournament?: boolean;
  watch_code: string;
}
export interface State {
  asked?: Asked | null;
  attempt: number;
  board: Board;
  bot_accuracy?: number;
  chat: ChatMode;
  first: number;
  game: string | null;
  generated_names: boolean;
  header: Header | null;
  host: string | null;
  last_move: Move | null;
  links?: UsedLink[];
  locked: boolean;
  max_seats: number;
  members: string[];
  muted: string[];
  next: Next | null;
  one_seat_each?: boolean;
  outcome: Outcome | null;
  paused: boolean;
  phase: Phase;
  players: Player[];
  positions: number[];
  public: boolean;
  question_count?: number;
  quick: boolean;
  ranking: number[];
  rematch: string[];
  resignations: Resignation[];
  rules: Rules;
  seatless?: SeatlessMember[];
  secrets: (Secret | null)[];
  server_commitment: Digest | null;
  spectators: boolean;
  table?: TableOf | null;
  thrown?: Thrown | null;
  title: string;
  tournament?: Tournament | null;
  turn_seconds: number;
}
export interface UsedLink {
  link: Secret;
  seat: number;
  turn: number;
}
export interface Outcome {
  ending: Ending;
  game: string;
  ranking: number[];
  seed: Secret;
  winner: number | null;
}
export interface Player {
  auto: boolean;
  bot: boolean;
  gone: boolean;
  member: string;
  name: string;
  strength?: Strength;
  wins: number;
}
export interface Resignation {
  before_turn: number;
  reason?: ResignReason | null;
  seat: number;
}
export interface SeatlessMember {
  member: string;
  name: string;
}
export interface TableOf {
  number: number;
  round: number;
  tournament: string;
}
export interface Thrown {
  chooser: string;
  dice: number[];
  link?: Secret | null;
  options: number[];
  seat: number;
  turn: number;
}
export interface Tournament {
  dealt: Round[];
  format: TournamentFormat;
  removed: Withdrew[];
  renamed: string[];
  round_seconds: number;
  rounds: number | null;
  table_size: number;
}
export interface Round {
  byes: string[];
  ready?: boolean;
  tables: DealtTable[];
}
export interface Withdrew {
  member: string;
  reason?: ResignReason | null;
}
export interface Refusal {
  code: Code;
  id?: RequestId | null;
  message: string;
  offers?: string[];
  reason?: string | null;
  retry: boolean;
  retry_after_ms?: number | null;
  values?: {
    [k: string]: unknown;
  } | null;
}
export interface Spectator {
  id: string;
  name: string;
  unnamed?: boolean;
}
export interface Removed {
  who: string[];
}
export interface Overdue {
  turn: number;
}
export interface RoundClock {
  remaining_ms: number | null;
  running: boolean;
}
export interface Waiting {
  round: number;
  tables: WaitingTable[];
}
export interface WaitingTable {
  members: string[];
  table: number;
}
export interface Settings {
  board: Board;
  bot_accuracy?: number;
  chat: ChatMode;
  generated_names: boolean;
  locked: boolean;
  max_seats: number;
  one_seat_each?: boolean;
  public: boolean;
  question_count?: number;
  rules: Rules;
  spectators: boolean;
  title: string;
  turn_seconds: number;
}
export interface Resigned {
  before_turn: number;
  next: Next | null;
  reason?: ResignReason | null;
  seat: number;
}
export interface TournamentSettings {
  format: TournamentFormat;
  round_seconds: number;
  rounds: number | null;
  table_size: number;
}
export interface RoundDealt {
  byes: string[];
  ready?: boolean;
  round: number;
  tables: DealtTable[];
}
export interface TablesReady {
  round: number;
}
export interface TablesStopped {
  reason: StoppedBy;
  round: number;
  tables: number[];
}
export interface TableEnded {
  game: string | null;
  round: number;
  table: number;
  winner: string | null;
}
export interface TournamentFinished {}
export interface Question {
  right: string[];
  text: string;
  wrong?: string[];
}
export interface QuickMatch {
  features?: string[] | null;
  name?: string | null;
  odds?: boolean;
  players: number;
  shuffle?: boolean;
  token?: Secret | null;
}
export interface Receipt {
  choices?: SentChoice[];
  commitment?: Digest | null;
  game?: string | null;
  links?: number[];
  receipt: Digest;
  resigned?: number[];
  seats?: number[];
}
export interface SentChoice {
  by: number;
  seat: number;
  turn: number;
}
export interface Record {
  ending: Ending;
  header: Header;
  moves: RecordedMove[];
  public_key: PublicKey;
  ranking: number[];
  resignations: Resignation[];
  secrets: (Secret | null)[];
  seed: Secret;
  signature: string;
}
export interface RecordedMove {
  auto?: boolean;
  by?: number | null;
  dice: number[];
  from: number;
  link?: Secret | null;
  right?: boolean | null;
  seat: number;
  to: number;
  turn: number;
}
export interface RemoveExtraSeats {
  member: string;
}
export interface Rename {
  name: string;
  seat?: number | null;
}
export interface RenameEntrant {
  member: string;
  name: string;
}
export interface Watch {
  after?: number | null;
  features?: string[] | null;
  log?: string | null;
  name?: string | null;
  odds?: boolean;
  room: string;
  shuffle?: boolean;
  token?: Secret | null;
}
export interface Resume {
  after?: number | null;
  features?: string[] | null;
  log?: string | null;
  odds?: boolean;
  room: string;
  token: Secret;
}
export interface Roll {
  game?: string | null;
  link?: Secret | null;
  turn: number;
}
export interface SetQuestions {
  questions: Question[];
}
export interface SettingsChange {
  board?: BoardChoice | null;
  bot_accuracy?: number | null;
  chat?: ChatMode | null;
  format?: TournamentFormat | null;
  generated_names?: boolean | null;
  locked?: boolean | null;
  max_seats?: number | null;
  one_seat_each?: boolean | null;
  public?: boolean | null;
  round_seconds?: number | null;
  rounds?: number | null;
  rules?: Rules | null;
  spectators?: boolean | null;
  table_size?: number | null;
  title?: string | null;
  turn_seconds?: number | null;
}
export interface RoomSummary {
  cells: number;
  entrants?: number | null;
  generated_names: boolean;
  locked?: boolean;
  max_seats: number;
  no_spectators?: boolean;
  open: boolean;
  phase: Phase;
  players: string[];
  room: string;
  spectators: number;
  title: string;
  tournament?: boolean;
  watch_code?: string | null;
}
export interface RoomSummaryPage {
  items: RoomSummary[];
  next: string | null;
}
export interface ServerInfo {
  chat: boolean;
  features: string[];
  host_password?: boolean;
  lan_urls: string[];
  lists: boolean;
  public_key: PublicKey;
  public_url: string | null;
  quick_match: boolean;
  reports?: boolean;
  version: string;
}
export interface StandingRow {
  bot?: boolean;
  byes: number;
  gone?: boolean;
  member: string;
  name: string;
  place: number;
  played: number;
  renamed?: boolean;
  wins: number;
}
export interface TournamentResults {
  format: TournamentFormat;
  phase: Phase;
  rounds: Round[];
  standings: StandingRow[];
  table_size: number;
}
