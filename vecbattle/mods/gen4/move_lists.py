"""Facts about moves that Showdown keeps as lists inside its callbacks, so that the exported data lacks them."""

from vecbattle.dex.ids import FIRST_ABILITY, MOVE_IDS


def _by_move(*lists: str) -> tuple[bool, ...]:
    listed = {MOVE_IDS[key] for keys in lists for key in keys.split()}
    return tuple(move in listed for move in range(FIRST_ABILITY))


# King's Rock and Razor Fang give these a chance to flinch, even if they have one already.
_FLINCHERS = """
    aerialace aeroblast aircutter armthrust barrage beatup bide bind blastburn bonemerang bonerush bounce brickbreak
    bulletseed clamp cometpunch crabhammer crosschop cut dig dive doubleedge doublekick doubleslap dragonbreath
    dragonclaw dragonrage drillpeck earthquake eggbomb endeavor eruption explosion extremespeed falseswipe feintattack
    firespin flail fly frenzyplant frustration furyattack furycutter furyswipes gust hiddenpower highjumpkick
    hornattack hydrocannon hydropump hyperbeam iceball iciclespear jumpkick karatechop leafblade lowkick machpunch
    magicalleaf magnitude megahorn megakick megapunch meteormash muddywater mudshot nightshade outrage overheat payday
    peck petaldance pinmissile poisontail pound psychoboost psywave quickattack rage rapidspin razorleaf razorwind
    return revenge reversal rockblast rockthrow rollingkick rollout sandtomb scratch seismictoss selfdestruct
    shadowpunch shockwave signalbeam silverwind skullbash skyattack skyuppercut slam slash snore solarbeam sonicboom
    spikecannon spitup steelwing strength struggle submission surf swift tackle takedown thrash triplekick twister
    uproar vinewhip visegrip vitalthrow volttackle waterfall watergun waterpulse weatherball whirlpool wingattack wrap
"""
_NEW_FLINCHERS = """
    airslash aquajet aquatail assurance attackorder aurasphere avalanche bravebird brine bugbite bulletpunch
    chargebeam closecombat crosspoison crushgrip darkpulse discharge doublehit dracometeor dragonpulse dragonrush
    drainpunch earthpower firefang flashcannon forcepalm gigaimpact grassknot gunkshot gyroball hammerarm headsmash
    icefang iceshard ironhead judgment lastresort lavaplume leafstorm magmastorm magnetbomb mirrorshot mudbomb
    nightslash ominouswind payback pluck poisonjab powergem powerwhip psychocut punishment roaroftime rockclimb
    rockwrecker seedbomb seedflare shadowclaw shadowforce shadowsneak spacialrend stoneedge suckerpunch thunderfang
    trumpcard uturn vacuumwave wakeupslap woodhammer wringout xscissor zenheadbutt
"""
GEN_3_FLINCHERS, GEN_4_FLINCHERS = _by_move(_FLINCHERS), _by_move(_FLINCHERS, _NEW_FLINCHERS)

# Mirror Move fails after these.
_UNMIRRORED = """
    assist curse doomdesire focuspunch futuresight magiccoat metronome mimic mirrormove naturepower psychup roleplay
    sketch sleeptalk spikes spitup transform
"""
_NEW_UNMIRRORED = """
    acupressure aromatherapy chatter copycat counter feint gravity hail haze healbell helpinghand lightscreen
    luckychant mefirst mirrorcoat mist mudsport perishsong raindance reflect safeguard sandstorm snatch stealthrock
    struggle sunnyday tailwind toxicspikes watersport
"""
GEN_3_UNMIRRORED = _by_move(_UNMIRRORED, "taunt teeterdance")
GEN_4_UNMIRRORED = _by_move(_UNMIRRORED, _NEW_UNMIRRORED)
