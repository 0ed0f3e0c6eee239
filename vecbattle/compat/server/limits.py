"""What one server allows. docs/server.md states each of these."""

MESSAGE_BYTES = 65_536
UNREAD_BYTES = 16 * 2**20  # waiting to be sent to one client
CONNECTIONS = 1_000
ROOMS = 4_096
NAME_LENGTH = 18
CHOICE_LENGTH = 200
HELD_COMMANDS = 1_000  # of one client, while a generation's code is built

LOGIN_SECONDS = 60.0
IDLE_SECONDS = 3_600.0  # by default; training scripts stop answering while they learn
TIMER_SECONDS = 150.0  # after `/timer on`
DOOMED_CHALLENGE_SECONDS = 3.0  # for the other player to accept a refused challenge, and so hear of it too
