// Applies an event to the drawn game, to animate between two views. The next view corrects the rest.

const CHANGES = {
  turn_started: (game, { seat }) =>
    Object.assign(game, { turn: seat, to_act: seat, phase: "start", attack: null, janken: null }),
  earned: ({ players }, { seat, amount }) => (players[seat].money += amount),
  paid({ players }, { seat, payee, amount }) {
    players[seat].money -= amount;
    players[payee].money += amount;
  },
  drew(game, { seat, card_count, item_count }) {
    game.deck_size -= card_count;
    game.item_deck_size -= item_count;
    game.players[seat].hand_size += card_count;
    game.players[seat].item_count += item_count;
  },
  claimed: ({ lands }, { seat, cell, meld }) => (lands[cell] = { owner: seat, meld, toll: null }),
  strengthened: ({ lands }, { cell, meld }) => (lands[cell].meld = meld),
  attacked: (game, { meld }) => (game.attack = meld),
  yielded: (game) => Object.assign(game, { attack: null, phase: null }),
  land_taken: ({ lands }, { seat, cell }) => (lands[cell].owner = seat),
  catapult_loaded: ({ players }, { seat, card }) => (players[seat].catapult = card),
  catapult_fired({ players, lands }, { owner, cell, card }) {
    players[owner].catapult = null;
    lands[cell].meld = { kind: "single", cards: [card] };
  },
};

export function applyEvent(game, event) {
  CHANGES[event.kind]?.(game, event);
}
